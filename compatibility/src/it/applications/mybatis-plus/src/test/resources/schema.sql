create table if not exists purchase (id bigint primary key, order_no varchar(20), item varchar(20));
create table if not exists counted (id bigint auto_increment primary key, item varchar(20));
create table if not exists bill (id bigint primary key, bill_no varchar(20), tenant varchar(40), branch varchar(20), issued_on date);
