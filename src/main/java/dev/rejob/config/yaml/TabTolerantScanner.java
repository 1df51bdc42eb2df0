package dev.rejob.config.yaml;

import java.util.BitSet;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.scanner.Scanner;
import org.yaml.snakeyaml.scanner.ScannerException;
import org.yaml.snakeyaml.scanner.ScannerImpl;
import org.yaml.snakeyaml.tokens.Token;

/**
 * Steps over a tab that separates two tokens, as in {@code key:<tab>value}, or that indents a line inside brackets. YAML and
 * kubectl allow both; SnakeYAML takes every such tab for the indentation of a block.
 */
final class TabTolerantScanner implements Scanner {
    static final String PROBLEM = "found character '\\t";

    private final Scanner scanner;
    private final StreamReader reader;
    private final BitSet startsWithTab;
    private int openBrackets;

    /** The lines that start with a tab are counted from zero. */
    TabTolerantScanner(StreamReader reader, LoaderOptions options, BitSet startsWithTab) {
        this.scanner = new ScannerImpl(reader, options);
        this.reader = reader;
        this.startsWithTab = startsWithTab;
    }

    @Override
    public boolean checkToken(Token.ID... choices) {
        scanAhead();
        return scanner.checkToken(choices);
    }

    @Override
    public Token peekToken() {
        scanAhead();
        return scanner.peekToken();
    }

    @Override
    public Token getToken() {
        Token token = scanner.getToken();
        openBrackets += switch (token.getTokenId()) {
            case FlowMappingStart, FlowSequenceStart -> 1;
            case FlowMappingEnd, FlowSequenceEnd -> -1;
            default -> 0;
        };
        return token;
    }

    @Override
    public void resetDocumentIndex() {
        scanner.resetDocumentIndex();
    }

    private void scanAhead() {
        while (true) {
            try {
                scanner.checkToken();
                return;
            } catch (ScannerException e) {
                if (!String.valueOf(e.getProblem()).startsWith(PROBLEM)) {
                    throw e;
                }
                if (openBrackets == 0 && startsWithTab.get(reader.getLine())) {
                    // This fails again unless tokens are waiting, among which a bracket may be.
                    scanner.checkToken();
                    return;
                }
                while (reader.peek() == '\t' || reader.peek() == ' ') {
                    reader.forward();
                }
            }
        }
    }
}
