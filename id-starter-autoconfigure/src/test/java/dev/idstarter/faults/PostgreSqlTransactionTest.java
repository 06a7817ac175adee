package dev.idstarter.faults;

class PostgreSqlTransactionTest extends TransactionContract {

    PostgreSqlTransactionTest() {
        super(Site.Store.POSTGRESQL);
    }
}
