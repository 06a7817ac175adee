-- What the sample of version 0.1 stores in data/ for two orders. Only the date is changed, to today.
CREATE TABLE purchase_order (
  id bigint NOT NULL PRIMARY KEY, item varchar(100) NOT NULL, order_no varchar(255) NOT NULL,
  CONSTRAINT ukku27u0bp84ldhex3hn8fwhqqc UNIQUE (order_no));
INSERT INTO purchase_order VALUES
  (1, 'tea', 'NO' || FORMATDATETIME(CURRENT_DATE, 'yyyyMMdd') || '00000001'),
  (2, 'cups', 'NO' || FORMATDATETIME(CURRENT_DATE, 'yyyyMMdd') || '00000002');

CREATE TABLE leafsegment (
  biz_tag varchar(255) NOT NULL PRIMARY KEY, max_id bigint DEFAULT 0 NOT NULL, step int DEFAULT 5000 NOT NULL,
  "DESC" varchar(1024), update_time timestamp);
INSERT INTO leafsegment VALUES ('user', 100, 100, NULL, LOCALTIMESTAMP);

CREATE TABLE id_sequence (
  name varchar(255) NOT NULL PRIMARY KEY, current_value bigint NOT NULL, increment int DEFAULT 5 NOT NULL,
  cur_date date, default_value bigint, seq_len int, prefix varchar(64));
INSERT INTO id_sequence VALUES
  ('TEST_NO_0', 1, 5, CURRENT_DATE, 1, 8, 'NO'),
  ('TEST_NO_1', 2, 5, CURRENT_DATE, 2, 8, 'NO'),
  ('TEST_NO_2', 3, 5, NULL, 3, 8, 'NO'),
  ('TEST_NO_3', 4, 5, NULL, 4, 8, 'NO'),
  ('TEST_NO_4', 5, 5, NULL, 5, 8, 'NO'),
  ('REQ_MY_0', 1, 5, NULL, 1, 8, 'MY'),
  ('REQ_MY_1', 2, 5, NULL, 2, 8, 'MY'),
  ('REQ_MY_2', 3, 5, NULL, 3, 8, 'MY'),
  ('REQ_MY_3', 4, 5, NULL, 4, 8, 'MY'),
  ('REQ_MY_4', 5, 5, NULL, 5, 8, 'MY');

CREATE TABLE id_tag_state (
  tag varchar(255) NOT NULL PRIMARY KEY, format_version int NOT NULL, strategy varchar(32) NOT NULL,
  reset_period varchar(32) NOT NULL, date_pattern varchar(32) NOT NULL, check_digit varchar(32) NOT NULL,
  digits int NOT NULL, first_digits int NOT NULL, shards int NOT NULL, newest_period varchar(10),
  previous_period varchar(10), stop_mark bigint, stop_period varchar(10), stops bigint NOT NULL);
INSERT INTO id_tag_state VALUES
  ('user', 1, 'segment', 'never', 'none', 'none', 0, 0, 0, '1970-01-01', NULL, NULL, NULL, 0),
  ('TEST_NO', 1, 'sharded-step', 'daily', 'yyyyMMdd', 'none', 8, 8, 5, NULL, NULL, NULL, NULL, 0),
  ('REQ_MY', 1, 'sharded-step', 'daily', 'yyyyMMdd', 'none', 8, 8, 5, NULL, NULL, NULL, NULL, 0);
