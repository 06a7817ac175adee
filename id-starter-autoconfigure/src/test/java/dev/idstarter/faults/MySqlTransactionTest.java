package dev.idstarter.faults;

class MySqlTransactionTest extends TransactionContract {

    MySqlTransactionTest() {
        super(FaultSite.Store.MYSQL);
    }
}
