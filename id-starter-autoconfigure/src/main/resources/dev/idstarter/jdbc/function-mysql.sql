-- For MySQL and MariaDB: lets older code take IDs from id_sequence beside id-starter. See docs/migrating.md.
-- id_sequence_next('TEST_NO_2') returns that row's next ID: prefix, yyyyMMdd and the padded number. It resets daily.

DELIMITER //

-- The parameter is binary so that it can be compared with a column of any collation.
CREATE FUNCTION id_sequence_next(row_name varbinary(1020)) RETURNS varchar(128) CHARACTER SET utf8mb4
  NOT DETERMINISTIC MODIFIES SQL DATA
BEGIN
  -- The date in the session's zone. To pin the zone: DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', '+08:00'))
  DECLARE today date DEFAULT CURDATE();
  DECLARE row_day date;
  DECLARE next_number, first_number, stored_number bigint;
  DECLARE digit_count int;
  DECLARE id_prefix varchar(64) CHARACTER SET utf8mb4;
  DECLARE EXIT HANDLER FOR NOT FOUND
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'id_sequence has no row of that name';

  SELECT CASE WHEN cur_date >= DATE '1000-01-01' THEN DATE(cur_date) END, current_value + increment,
         COALESCE(default_value, CAST(SUBSTRING_INDEX(name, '_', -1) AS signed) + 1),
         COALESCE(NULLIF(seq_len, 0), 8), TRIM(COALESCE(prefix, ''))
    INTO row_day, next_number, first_number, digit_count, id_prefix
    FROM id_sequence WHERE name = row_name FOR UPDATE;

  -- A row that another clock has moved to a later day stays there.
  IF row_day IS NULL OR row_day < today THEN
    SET row_day = today, next_number = first_number;
  END IF;

  IF next_number IS NULL THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'The id_sequence row lacks current_value or increment';
  END IF;
  IF CHAR_LENGTH(next_number) > digit_count THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'The id_sequence row has used all numbers of the day: raise seq_len';
  END IF;

  UPDATE id_sequence SET current_value = next_number, cur_date = row_day WHERE name = row_name;

  -- Without strict mode, a full column keeps its highest value in silence. The error undoes the update.
  SELECT current_value INTO stored_number FROM id_sequence WHERE name = row_name FOR UPDATE;
  IF stored_number <> next_number THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'id_sequence.current_value is full: change its type to bigint';
  END IF;

  RETURN CONCAT(id_prefix, DATE_FORMAT(row_day, '%Y%m%d'), LPAD(next_number, digit_count, '0'));
END//

DELIMITER ;
