apiVersion: v2
name: seed
version: 1.0.0
