-- A journal is retired once the evidence store alone holds it: its rows are deleted.
ALTER TABLE sessions
    -- The keys of the messages and notices that it took. It is null until the journal is retired.
    ADD deliveries text[],
    -- Whether its rows stay for good, because it was halted or its file is not the same.
    ADD stays boolean NOT NULL DEFAULT false,
    -- With no rows, the journal's key would not stop a stale writer or a repeated message.
    ADD CONSTRAINT retired_stays_closed CHECK (deliveries IS NULL OR state = 'archived');

CREATE INDEX sessions_to_retire ON sessions (started)
WHERE archive IS NOT NULL AND deliveries IS NULL AND NOT stays;
