@"%~dp0program\python.exe" -m league.site.cli %*
