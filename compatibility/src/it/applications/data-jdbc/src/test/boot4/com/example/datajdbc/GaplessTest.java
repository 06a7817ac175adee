package com.example.datajdbc;

import org.springframework.boot.data.jdbc.test.autoconfigure.DataJdbcTest;

@DataJdbcTest
class GaplessTest extends GaplessContract {}
