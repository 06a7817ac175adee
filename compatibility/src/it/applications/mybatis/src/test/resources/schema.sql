create table if not exists purchase (id bigint primary key, order_no varchar(20), item varchar(20));
