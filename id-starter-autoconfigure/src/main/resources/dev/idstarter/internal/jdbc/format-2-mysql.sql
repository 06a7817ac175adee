-- The tables that stored format 2 adds on MySQL and MariaDB. Existing tables are left as they are.

CREATE TABLE IF NOT EXISTS @detail-table@ (
  tag     varchar(255) NOT NULL,
  name    varchar(64) NOT NULL,
  content varchar(1024),
  PRIMARY KEY (tag, name)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
