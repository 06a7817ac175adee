TRUNCATE TABLE purchase_order;
TRUNCATE TABLE leafsegment;
TRUNCATE TABLE id_sequence;
TRUNCATE TABLE id_series;
TRUNCATE TABLE id_worker;
TRUNCATE TABLE id_tag_detail;
TRUNCATE TABLE id_tag_state;
