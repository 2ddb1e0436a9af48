import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CountDownLatch;

/** With H2 on the class path: {@code load} adds rows and answers with a report on them, and {@code block} leaves a thread inside a query. */
public final class Querying {
    private static final String URL = "jdbc:h2:mem:shop";
    private static final CountDownLatch BLOCKED = new CountDownLatch(1);
    private static int rows;

    public static int block() throws InterruptedException {
        BLOCKED.countDown();
        new CountDownLatch(1).await();
        return 0;
    }

    static String load(Statement database) throws SQLException {
        database.execute("insert into orders select x, 'customer ' || mod(x * 7919, 7), x * 0.37 from system_range(" + (rows + 1) + ", " + (rows += 300) + ")");
        database.execute("delete from orders where mod(id, 11) = 0");
        StringBuilder report = new StringBuilder();
        try (ResultSet row = database.executeQuery("select a.customer, count(*), sum(b.total) from orders a join orders b on b.id = a.id + 1 group by a.customer order by 1")) {
            while (row.next()) report.append(row.getString(1)).append(' ').append(row.getInt(2)).append(' ').append(row.getBigDecimal(3)).append(';');
        }
        try {
            database.execute("insert into orders values (1, 'again', 0)");
        } catch (SQLException duplicate) {
            report.append(duplicate.getErrorCode());
        }
        return report.toString();
    }

    public static void main(String[] args) throws Exception {
        try (Connection connection = DriverManager.getConnection(URL); Statement database = connection.createStatement()) {
            database.execute("create table orders(id int primary key, customer varchar, total decimal(12, 2)); create index on orders(customer); "
                    + "create alias block for 'Querying.block'");
            Commands.serve(command -> {
                if (command.equals("load")) return load(database);
                Commands.daemon("slow query", () -> {
                    try {
                        DriverManager.getConnection(URL).createStatement().execute("select block()");
                    } catch (SQLException e) {
                        throw new IllegalStateException(e);
                    }
                });
                BLOCKED.await();
                return "blocked";
            });
        }
    }
}
