package dev.idstarter.faults;

class PostgreSqlTransactionTest extends TransactionContract {

    PostgreSqlTransactionTest() {
        super(FaultSite.Store.POSTGRESQL);
    }
}
