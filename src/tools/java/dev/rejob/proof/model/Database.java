package dev.rejob.proof.model;

/** The data itself, which no cluster shows. Only pods and down hooks write to it. */
final class Database {
    /** The release that the schema fits. Null while the database is empty or half migrated. */
    AppVersion schema;

    boolean seeded;

    /** How often its server has been taken from it. A pod that was working on it then fails. */
    int disconnections;
}
