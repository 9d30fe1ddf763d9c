-- What the database knows of the wallet and the node may not. A coin counts as spent until its
-- transaction is final, because after a rollback the node shows it as unspent for a while.
WITH unsettled AS (SELECT ticket, progress, coins, CASE WHEN purpose <> 'transition' THEN cbor END AS own FROM unsettled_submissions)
SELECT ARRAY(SELECT own FROM unsettled WHERE progress = 'submitted' AND own IS NOT NULL ORDER BY ticket) AS pending,
       ARRAY(SELECT own FROM unsettled WHERE progress = 'on_chain' AND own IS NOT NULL) AS landed,
       ARRAY(SELECT unnest(coins) FROM unsettled) AS spent,
       to_jsonb(ARRAY(SELECT top_up FROM drafts
                      WHERE progress = 'open' AND top_up IS NOT NULL)) AS top_ups,
       (SELECT coalesce(sum(cost), 0)::bigint FROM submissions
        WHERE cost > 0 AND signed_at > now() - interval '1 hour') AS cost
