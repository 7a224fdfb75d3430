@echo off
rem Runs dkm. JAVA_HOME picks the JDK, and DKM_JAVA_OPTS adds options for it.
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
"%JAVA%" "@%~dp0jvm.options" %DKM_JAVA_OPTS% -cp "%~dp0..\lib\*" dev.dkm.cli.Main %*
exit /b %ERRORLEVEL%
