-- The tables that stored format 2 adds on PostgreSQL. Existing tables are left as they are.

CREATE TABLE IF NOT EXISTS @detail-table@ (
  tag     varchar(255) NOT NULL,
  name    varchar(64) NOT NULL,
  content varchar(1024),
  PRIMARY KEY (tag, name)
);
