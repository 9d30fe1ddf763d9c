-- What lets a question read only the steps and the drafts on its page.

-- The transactions of the projects that one carries on from. Its own steps are numbered after them.
ALTER TABLE outlines ADD inherited text[] NOT NULL DEFAULT '{}';

-- The number of the step that holds each row, so `count` is its length.
TRUNCATE tallies;
ALTER TABLE tallies ADD steps integer[] NOT NULL;

-- In the balance that still stands: the steps that changed its scope, and the corrections of those.
ALTER TABLE balances ADD amended_by text[] NOT NULL DEFAULT '{}';

UPDATE outlines SET changes = changes + 1;

DROP FUNCTION write_outline;

-- Writes what was worked out from a project's records as of `seen` changes, unless another process
-- has written the same or later. It does not wait for the disk: what a crash loses is done again.
CREATE FUNCTION write_outline(
    id text, seen bigint, latest text, state jsonb, named text, plain text, earlier text[],
    tallied jsonb, days jsonb
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    page integer;
BEGIN
    PERFORM set_config('synchronous_commit', 'off', true);
    UPDATE outlines
    SET (outlined, through, stage, status, title, folded, inherited)
        = (seen, latest, state ->> 'stage', state ->> 'status', named, plain, earlier)
    WHERE project = id AND outlined < seen
    RETURNING serial INTO page;
    IF NOT FOUND THEN
        RETURN;
    END IF;

    DELETE FROM tallies WHERE serial = page AND NOT tallied ? tallies.name;
    INSERT INTO tallies
    SELECT page, key, jsonb_array_length(value), translate(value::text, '[]', '{}')::integer[]
    FROM jsonb_each(tallied)
    ON CONFLICT ON CONSTRAINT tallies_pkey DO UPDATE
    SET (count, steps) = (excluded.count, excluded.steps) WHERE tallies.steps <> excluded.steps;

    DELETE FROM balances WHERE serial = page;
    INSERT INTO balances
    SELECT balance.* FROM jsonb_array_elements(days) AS day,
         jsonb_populate_record(NULL::balances, day || jsonb_build_object('serial', page)) AS balance;

    -- The project that carries on from this one counts its steps too.
    IF state ->> 'kind' = 'handover' THEN
        UPDATE outlines SET changes = changes + 1
        WHERE project IN (SELECT project FROM records WHERE continues = latest);
    END IF;
END $$;

-- Each project once, by its serial.
CREATE INDEX records_by_serial ON records ((split_part(project, '-', 3)::integer)) INCLUDE (project)
WHERE position = 1;

-- Only small awards can be part of a split purchase.
CREATE INDEX awards_by_amount ON awards (((award #>> '{amount,amount}')::numeric));

CREATE INDEX drafts_by_place ON drafts USING gin (places jsonb_path_ops) WHERE progress = 'open';
CREATE INDEX drafts_signed_first ON drafts ((witnesses = '[]'), expires) WHERE progress = 'open';
-- Finds the drafts that an official proposed.
CREATE INDEX sessions_by_principal ON sessions (principal) WHERE state <> 'archived';
