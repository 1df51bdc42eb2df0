apiVersion: v2
name: shop
description: An application whose database migration is a plain Job.
version: 1.0.0
