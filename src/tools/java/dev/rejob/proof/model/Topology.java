package dev.rejob.proof.model;

/** Where an application's database keeps its data, and how the Job reaches it. */
enum Topology {
    ON_CLAIM(Storage.CLAIM, Access.DIRECT),
    WITHOUT_VOLUME(Storage.NONE, Access.DIRECT),
    OUTSIDE(Storage.OUTSIDE, Access.DIRECT),
    POOLED_ON_CLAIM(Storage.CLAIM, Access.POOLER),
    POOLED_WITHOUT_VOLUME(Storage.NONE, Access.POOLER),
    POOLED_OUTSIDE(Storage.OUTSIDE, Access.POOLER),
    ALIASED_WITHOUT_VOLUME(Storage.NONE, Access.ALIAS),
    ALIASED_OUTSIDE(Storage.OUTSIDE, Access.ALIAS);

    enum Storage {
        CLAIM("on a claim"),
        NONE("without a volume"),
        OUTSIDE("outside the cluster");

        private final String text;

        Storage(String text) {
            this.text = text;
        }
    }

    enum Access {
        DIRECT(""),
        POOLER(" behind a pooler"),
        /** An ExternalName Service. */
        ALIAS(" behind an alias");

        private final String text;

        Access(String text) {
            this.text = text;
        }
    }

    final Storage storage;
    final Access access;

    Topology(Storage storage, Access access) {
        this.storage = storage;
        this.access = access;
    }

    @Override
    public String toString() {
        return "a database " + storage.text + access.text;
    }
}
