-- Handovers and rollbacks are rare, so these views start from them and look the rest up. As joins,
-- and with no statistics for a table that is nearly empty, they read every output or submission.
-- OFFSET 0 keeps the planner from making a join of them again.
CREATE OR REPLACE VIEW superseded AS
SELECT split_part(handover.project, '-', 3)::integer AS serial
FROM records, LATERAL (SELECT project, state FROM project_outputs WHERE tx = continues OFFSET 0) handover
WHERE continues IS NOT NULL AND state ->> 'kind' = 'handover';

CREATE OR REPLACE VIEW unsettled_submissions AS
SELECT tx, ticket, purpose, progress, session, project, cbor, coins FROM submissions
WHERE progress IN ('submitted', 'on_chain')
UNION ALL
SELECT sent.tx, ticket, purpose, 'on_chain', session, sent.project, cbor, coins
FROM rolled_back, LATERAL (SELECT * FROM submissions WHERE tx = rolled_back.tx OFFSET 0) sent
WHERE progress = 'final' AND NOT EXISTS (SELECT FROM chain_transactions WHERE tx = sent.tx);
