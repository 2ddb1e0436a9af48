import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** An indexed table in memory, behind H2's TCP server. Only the mode {@code inserts} never deletes its old rows. */
final class H2Server implements Server {
    private static final int FIXED_ROWS = 5000, ROWS_PER_UNIT = 50, UNITS_KEPT = 100;
    private static final String INSERT = "insert into orders select x, 'customer ' || mod(x * 7919, 1000003), x * 0.37, "
            + "dateadd(second, x, timestamp '2020-01-01 00:00:00') from system_range(?, ?)";

    private static void overRows(PreparedStatement statement, long first, int rows) throws Exception {
        statement.setLong(1, first);
        statement.setLong(2, first + rows - 1);
        Server.require(statement.executeUpdate() == rows, "H2 changed the wrong number of rows");
    }

    @Override
    public int start(String mode) throws Exception {
        System.setProperty("h2.bindAddress", LOOPBACK);
        try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:shop;DB_CLOSE_DELAY=-1", "sa", "");
                Statement database = connection.createStatement()) {
            database.execute("create table orders(id bigint primary key, customer varchar, total decimal(12, 2), placed timestamp)");
            database.execute("create index by_customer on orders(customer)");
            overRows(connection.prepareStatement(INSERT), 0, FIXED_ROWS);
        }
        return org.h2.tools.Server.createTcpServer("-tcpPort", "0").start().getPort();
    }

    @Override
    public Client connect(int port, String mode, int number) throws SQLException {
        Connection connection = DriverManager.getConnection("jdbc:h2:tcp://" + LOOPBACK + ":" + port + "/mem:shop", "sa", "");
        PreparedStatement insert = connection.prepareStatement(INSERT);
        PreparedStatement delete = connection.prepareStatement("delete from orders where id between ? and ?");
        PreparedStatement update = connection.prepareStatement("update orders set total = total + 1 where id between ? and ?");
        // H2 caches statements, and each one's cursor pins an old version of the index that it read. With the index on
        // customers that is megabytes which come and go too fast for a histogram, so only the healthy mode reads it.
        PreparedStatement select = connection.prepareStatement(mode.equals("inserts")
                ? "select * from orders where id >= ? order by id limit 10"
                : "select * from orders where customer >= concat('customer ', ?) order by customer limit 10");
        return new Client() {
            @Override
            public void churn(int turn) throws Exception {
                long ownRows = -10L * (number + 1);
                overRows(insert, ownRows, 10);
                overRows(update, turn % FIXED_ROWS, 1);
                select.setInt(1, turn % 900);
                try (ResultSet rows = select.executeQuery()) {
                    Server.require(rows.next(), "H2 found no row");
                }
                overRows(delete, ownRows, 10);
            }

            @Override
            public void work(int unit) throws Exception {
                long first = FIXED_ROWS + (long) unit * ROWS_PER_UNIT;
                overRows(insert, first, ROWS_PER_UNIT);
                if (!mode.equals("inserts") && unit >= UNITS_KEPT) overRows(delete, first - UNITS_KEPT * ROWS_PER_UNIT, ROWS_PER_UNIT);
            }

            @Override
            public void close() throws SQLException {
                connection.close();
            }
        };
    }
}
