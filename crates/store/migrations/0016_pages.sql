-- What lets a question read only the projects, awards and drafts on its page.

-- Each project once, by its serial.
CREATE INDEX records_by_serial ON records ((split_part(project, '-', 3)::integer)) INCLUDE (project)
WHERE position = 1;

-- Only small awards can be part of a split purchase.
CREATE INDEX awards_by_amount ON awards (((award #>> '{amount,amount}')::numeric));

CREATE INDEX drafts_by_place ON drafts USING gin (places jsonb_path_ops) WHERE progress = 'open';
CREATE INDEX drafts_signed_first ON drafts ((witnesses = '[]'), expires) WHERE progress = 'open';
-- Finds the drafts that an official proposed.
CREATE INDEX sessions_by_principal ON sessions (principal) WHERE state <> 'archived';
