databaseChangeLog:
  - changeSet:
      id: id-starter
      author: test
      changes:
        - sqlFile:
            path: dev/idstarter/jdbc/schema-h2.sql
