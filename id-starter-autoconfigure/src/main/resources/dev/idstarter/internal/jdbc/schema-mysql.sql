-- The tables of id-starter on MySQL and MariaDB. Existing tables are left as they are, so this is also the upgrade.

CREATE TABLE IF NOT EXISTS @segment-table@ (
  biz_tag     varchar(255) NOT NULL PRIMARY KEY,
  max_id      bigint DEFAULT @unused-max-id@ NOT NULL,
  step        int DEFAULT 5000 NOT NULL,
  `@description-column@`      varchar(1024),
  update_time datetime
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS @sequence-table@ (
  name          varchar(255) NOT NULL PRIMARY KEY,
  current_value bigint NOT NULL,
  increment     int DEFAULT 5 NOT NULL,
  cur_date      date,
  default_value bigint,
  seq_len       int,
  prefix        varchar(64)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS @detail-table@ (
  tag     varchar(255) NOT NULL,
  name    varchar(64) NOT NULL,
  content varchar(1024),
  PRIMARY KEY (tag, name)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS @series-table@ (
  tag          varchar(128) NOT NULL,
  scope_key    varchar(600) NOT NULL,
  period_start varchar(10) NOT NULL,
  last_number  bigint NOT NULL CHECK (last_number >= 0),
  PRIMARY KEY (tag, scope_key, period_start)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS @series-format-table@ (
  tag        varchar(128) NOT NULL,
  scope_key  varchar(600) NOT NULL,
  chosen     text NOT NULL,
  max_number bigint NOT NULL,
  printed    mediumtext NOT NULL,
  PRIMARY KEY (tag, scope_key)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS @worker-table@ (
  tag            varchar(255) NOT NULL,
  worker         int NOT NULL,
  claims         bigint NOT NULL,
  reserved_until bigint NOT NULL,
  PRIMARY KEY (tag, worker)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS @state-table@ (
  tag             varchar(255) NOT NULL PRIMARY KEY,
  format_version  int NOT NULL,
  strategy        varchar(32) NOT NULL,
  reset_period    varchar(32) NOT NULL,
  date_pattern    varchar(32) NOT NULL,
  check_digit     varchar(32) NOT NULL,
  digits          int NOT NULL,
  first_digits    int NOT NULL,
  shards          int NOT NULL,
  newest_period   varchar(10),
  previous_period varchar(10),
  stop_mark       bigint,
  stop_period     varchar(10),
  stops           bigint NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
