"""CSV, Excel and Parquet files, packed or not, as a header and rows of text."""
