image: shop:1.0.0
# A digest of this goes into a name, so keep the password in a Secret of its own.
database: postgres://db-1/shop
rejobImage: REGISTRY/rejob:VERSION
