@echo off
rem Double-click this on Windows. It sets Flatfoot up the first time, and opens its window.
setlocal
rem The Store's stand-in for python.exe fails this test too.
for %%P in ("py -3.15" "py -3.14" "py -3.13" "py -3.12" "py -3.11" "python" "py") do (
    %%~P -c "import sys" <nul >nul 2>nul && set "PYTHON=%%~P" && goto found
)
echo Flatfoot needs Python 3.11 or newer. Install it from python.org, and double-click this again.
pause
exit /b 1

:found
%PYTHON% "%~dp0packaging\run.py" open %*
if errorlevel 1 (
    pause
    exit /b 1
)
