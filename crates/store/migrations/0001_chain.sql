-- The index: what the chain says about one deployment. It can always be rebuilt from the chain.

-- Every recent block, and the older ones that hold something of ours. The highest is the cursor.
CREATE TABLE blocks (
    height bigint PRIMARY KEY,
    slot bigint NOT NULL UNIQUE,
    hash text NOT NULL,
    time timestamptz NOT NULL
);

CREATE TABLE transactions (
    tx text PRIMARY KEY,
    height bigint NOT NULL REFERENCES blocks ON DELETE CASCADE,
    ordinal integer NOT NULL,
    fee bigint NOT NULL,
    cbor bytea NOT NULL
);
CREATE INDEX ON transactions (height);

-- Each state that a project's token has been in. Position 0 is its blank.
CREATE TABLE states (
    project text NOT NULL,
    position integer NOT NULL,
    tx text NOT NULL REFERENCES transactions ON DELETE CASCADE,
    from_stage text,
    state jsonb NOT NULL,
    PRIMARY KEY (project, position)
);
CREATE INDEX ON states (tx);

CREATE VIEW transitions AS
SELECT project, position, tx, state ->> 'action' AS action, from_stage, state ->> 'stage' AS stage,
       state ->> 'status' AS status, state ->> 'kind' AS kind, state ->> 'evidence' AS evidence,
       state ->> 'attestation' AS attestation, (state ->> 'version')::integer AS version,
       height, time, fee
FROM states JOIN transactions USING (tx) JOIN blocks USING (height)
WHERE position > 0;
