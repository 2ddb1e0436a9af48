import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.Scanner;

/** A workload for {@link Harness}: Debian's H2, with about {@code args[0]} objects in an indexed table. */
public final class Database {
    private static final int OBJECTS_PER_ROW = 12;
    private static int rows;

    private static int insert(Statement database, int more) throws Exception {
        for (int end = rows + more; rows < end; ) {
            int first = rows + 1;
            rows = Math.min(end, rows + 20_000);
            database.execute("insert into orders select x, 'customer ' || mod(x * 7919, 1000003), x * 0.37, "
                    + "dateadd(second, x, timestamp '2020-01-01 00:00:00') from system_range(" + first + ", " + rows + ")");
        }
        return rows;
    }

    public static void main(String[] args) throws Exception {
        try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:shop"); Statement database = connection.createStatement()) {
            database.execute("create table orders(id bigint primary key, customer varchar, total decimal(12, 2), placed timestamp)");
            database.execute("create index by_customer on orders(customer)");
            int initial = insert(database, Integer.parseInt(args[0]) / OBJECTS_PER_ROW);
            System.gc();
            System.out.println("ready");
            for (Scanner commands = new Scanner(System.in); commands.hasNext(); commands.next()) {
                System.out.println(insert(database, initial / 100));
            }
        }
    }
}
