create table if not exists purchase (id bigint primary key, order_no varchar(20), item varchar(20), parcel_no varchar(20));
create table if not exists line (id bigint primary key, purchase bigint, purchase_key int);
create table if not exists invoice (id bigint primary key, order_no varchar(20), version bigint);
create table if not exists payment (id bigint primary key, invoice bigint);
create table if not exists counted (id bigint auto_increment primary key, order_no varchar(20));
create table if not exists small (id int primary key);
create table if not exists basket (id bigint primary key, order_no varchar(20));
create table if not exists crate (id bigint auto_increment primary key, label varchar(20));
create table if not exists fruit (id bigint primary key, basket bigint);
