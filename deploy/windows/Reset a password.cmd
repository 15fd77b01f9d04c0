@echo off
set jousting="%~dp0python\python.exe" -X utf8 -m jousting_site
rem With no name, the command lists the DMs.
%jousting% changepassword
set /p name=Type your name, and press Enter: 
%jousting% changepassword "%name%"
pause
