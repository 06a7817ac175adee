create table if not exists purchase (id bigint primary key, order_no varchar(20), item varchar(20));
create table if not exists ticket (id bigint auto_increment primary key, ticket_no varchar(20));
create table if not exists invoice (code varchar(20) primary key, invoice_no varchar(20), branch varchar(5), issued_on date, version bigint);
create table if not exists audited (id bigint primary key, created timestamp with time zone);
create table if not exists draft (id bigint primary key, order_no varchar(20));
