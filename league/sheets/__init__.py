"""Reading and writing spreadsheets, whatever they hold. Nothing here touches the database."""
