import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Named measurements, one of each in a round. */
final class Figures {
    private final Map<String, List<Double>> samples = new LinkedHashMap<>();

    double add(String name, double value) {
        samples.computeIfAbsent(name, key -> new ArrayList<>()).add(value);
        return value;
    }

    void print() {
        System.out.printf("%-58s %10s %10s %10s%n", "", "median", "least", "most");
        samples.forEach((name, values) -> {
            Collections.sort(values);
            double median = (values.get(values.size() / 2) + values.get((values.size() - 1) / 2)) / 2;
            System.out.printf("%-58s %10.3f %10.3f %10.3f%n", name, median, values.get(0), Collections.max(values));
        });
    }
}
