package com.example.jpa;

import org.springframework.boot.test.autoconfigure.orm.jpa.DataJpaTest;

@DataJpaTest
class FlywayRecipeTest extends FlywayRecipeContract {}
