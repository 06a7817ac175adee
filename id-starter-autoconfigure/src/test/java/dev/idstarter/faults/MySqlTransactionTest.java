package dev.idstarter.faults;

class MySqlTransactionTest extends TransactionContract {

    MySqlTransactionTest() {
        super(Site.Store.MYSQL);
    }
}
