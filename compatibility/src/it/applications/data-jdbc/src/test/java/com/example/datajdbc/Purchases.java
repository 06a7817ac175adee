package com.example.datajdbc;

import org.springframework.data.repository.ListCrudRepository;

interface Purchases extends ListCrudRepository<Purchase, Long> {}
