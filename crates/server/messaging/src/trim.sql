-- Drops the spent cards of the sessions $1. One that can still be pressed keeps its row, emptied. A
-- session with a post still to send is left alone, since that post may redraw an earlier one.
WITH spent AS (
    SELECT id, message IS NOT NULL AND (asks OR card LIKE '%"buttons":%') AS can_be_pressed
    FROM posts AS it
    WHERE session = ANY ($1) AND (delivered OR key IS NOT NULL) AND card NOT LIKE '%"to":{"file":%'
      AND NOT EXISTS (
          SELECT FROM posts WHERE session = it.session AND platform IS NOT NULL AND NOT delivered)
), emptied AS (
    UPDATE posts SET card = '' FROM spent WHERE posts.id = spent.id AND can_be_pressed
)
DELETE FROM posts USING spent WHERE posts.id = spent.id AND NOT can_be_pressed
