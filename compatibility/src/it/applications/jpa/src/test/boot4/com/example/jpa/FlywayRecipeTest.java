package com.example.jpa;

import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;

@DataJpaTest
class FlywayRecipeTest extends FlywayRecipeContract {}
