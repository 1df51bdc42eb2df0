package dev.rejob.cli.scan;

import dev.rejob.core.diff.Text;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Columns in kubectl's layout. */
final class Table<T> {
    private static final int GAP = 3;
    /** Wide enough for any Job's name, and stops one long setting from stretching every row. */
    private static final int WIDEST = 80;

    private final List<T> rows;
    private final List<List<String>> columns = new ArrayList<>();

    Table(List<T> rows) {
        this.rows = rows;
    }

    Table<T> column(String heading, Function<T, String> cell) {
        Stream<String> cells = rows.stream().map(cell).map(text -> text.isEmpty() ? "-" : Text.clip(text, WIDEST));
        columns.add(Stream.concat(Stream.of(heading), cells).toList());
        return this;
    }

    /** Left out when it would be empty. */
    Table<T> optionalColumn(String heading, Function<T, String> cell) {
        return rows.stream().map(cell).allMatch(String::isEmpty) ? this : column(heading, cell);
    }

    void print(PrintWriter out) {
        int[] widths = columns.stream()
                .mapToInt(cells -> cells.stream().mapToInt(String::length).max().orElse(0))
                .toArray();
        for (int row = 0; row <= rows.size(); row++) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                String cell = columns.get(column).get(row);
                line.append(cell).append(" ".repeat(widths[column] - cell.length() + GAP));
            }
            out.println(line.toString().stripTrailing());
        }
    }
}
