package com.example.datajdbc;

import org.springframework.boot.test.autoconfigure.data.jdbc.DataJdbcTest;

@DataJdbcTest
class GaplessTest extends GaplessContract {}
