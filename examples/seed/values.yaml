tag: 1.4.0
database: db-1
