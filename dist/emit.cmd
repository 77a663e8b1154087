@rem Written by hook-to-otlp. cmd.exe would run a node.cmd or node.js in the working folder in place of Node.
@setlocal
@for %%n in (node.cmd node.exe) do @if not "%%~$PATH:n"=="" set "fi_node=%%~$PATH:n"
@"%fi_node%" "%~dp0emit.js" %*
@exit /b 0
