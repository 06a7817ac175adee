-- The tables that stored format 2 adds on MySQL and MariaDB. Existing tables are left as they are.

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

CREATE TABLE IF NOT EXISTS @worker-table@ (
  tag            varchar(255) NOT NULL,
  worker         int NOT NULL,
  claims         bigint NOT NULL,
  reserved_until bigint NOT NULL,
  PRIMARY KEY (tag, worker)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
