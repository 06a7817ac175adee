package com.example.publicids;

import org.springframework.boot.autoconfigure.SpringBootApplication;

/** {@code Customer}, its controller, its links and the YAML come from the manual, by prebuild.groovy. */
@SpringBootApplication
class Application {}
