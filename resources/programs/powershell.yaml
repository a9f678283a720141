# PowerShell's cmdlets and their aliases, in lower case.

remove-item ri rm del erase rd rmdir clear-content clc:
  one_dash: true
  ignore_case: true
  valued: -Path -LiteralPath -Include -Filter -Exclude -ErrorAction -EA
  harmless: -WhatIf
  rules:
    - with: env:*|variable:*|alias:*|function:*|-Path=env:*
      example: Remove-Item Env:DEBUG
    - with: hklm:*|hkcu:*|-Path=hk*:*
      does: system.change
      says: deletes registry keys
      example: Remove-Item HKLM:\Software\App
    - with: -Include|-Filter
      does: list $*|-Path|-LiteralPath -Include|-Filter; file.delete output
      example: Remove-Item * -Include *.log
    - with: $1=/s|$1=/q|$1=/f
      does: file.delete $last
      example: rd /s /q build
    - with: $1|-Path|-LiteralPath
      does: file.delete $*|-Path|-LiteralPath
      example: Remove-Item -Recurse -Force build
    - does: file.delete input
      example: Get-ChildItem *.log | Remove-Item

get-childitem gci ls dir get-item gi resolve-path:
  one_dash: true
  ignore_case: true
  valued: -Path -LiteralPath -Filter -Include -Exclude -Depth -ErrorAction -EA -Attributes
  rules:
    - with: env:*|-Path=env:*
      does: environment $*|-Path
      example: Get-ChildItem Env:PATH
    - does: list $*|-Path|-LiteralPath -Filter|-Include
      example: Get-ChildItem -Recurse -Filter *.cs

get-content gc cat type import-csv format-hex:
  one_dash: true
  ignore_case: true
  valued: -Path -LiteralPath -TotalCount -Head -First -Tail -Last -Encoding -ErrorAction -EA -Delimiter
  rules:
    - with: env:*
      does: environment $*
      example: Get-Content Env:PATH
    - does: pass $*|-Path|-LiteralPath|input
      example: Get-Content -Tail 20 app.log

select-string sls:
  one_dash: true
  ignore_case: true
  valued: -Path -LiteralPath -Pattern -Context -Include -Exclude -Encoding -ErrorAction -EA
  rules:
    - with: -Quiet
      does: file.read -Path|-LiteralPath
      example: Select-String -Quiet -Path a.txt -Pattern todo
    - with: -Pattern
      does: print $*|-Path|-LiteralPath|input; match -Pattern
      example: Select-String -Path a.txt -Pattern todo
    - does: print $2..|-Path|-LiteralPath|input; match $1
      example: Select-String todo a.txt

add-content ac:
  one_dash: true
  ignore_case: true
  valued: -Path -LiteralPath -Value -Encoding -ErrorAction -EA
  harmless: -WhatIf
  rules:
    - with: -Path|-LiteralPath
      does: pass; append -Path|-LiteralPath
      example: Add-Content -Path a.txt -Value x
    - does: pass; append $1
      example: Add-Content a.txt x

set-content sc out-file tee-object export-csv:
  one_dash: true
  ignore_case: true
  valued: -Path -LiteralPath -FilePath -Value -Encoding -ErrorAction -EA -Width
  harmless: -WhatIf
  rules:
    - with: -Append|-NoClobber
      does: pass; append $1|-Path|-LiteralPath|-FilePath
      example: Out-File -Append a.txt
    - with: -Path|-LiteralPath|-FilePath
      does: pass; save -Path|-LiteralPath|-FilePath
      example: Set-Content -Path a.txt -Value x
    - does: pass; save $1
      example: Set-Content a.txt x

new-item ni md mkdir:
  one_dash: true
  ignore_case: true
  valued: -Path -Name -ItemType -Type -Value -Target -ErrorAction -EA
  harmless: -WhatIf
  rules:
    - does: file.write $1|-Path
      example: New-Item -ItemType Directory out

copy-item cpi cp copy compress-archive:
  one_dash: true
  ignore_case: true
  valued: -Path -LiteralPath -Destination -DestinationPath -Include -Exclude -ErrorAction -EA
  harmless: -WhatIf
  rules:
    - with: -Destination|-DestinationPath
      does: copy $*|-Path|-LiteralPath|input -Destination|-DestinationPath
      example: Copy-Item a.txt -Destination b.txt
    - does: copy $sources|-Path|-LiteralPath $last
      example: Copy-Item a.txt b.txt

move-item mi mv move:
  one_dash: true
  ignore_case: true
  valued: -Path -LiteralPath -Destination -Include -Exclude -ErrorAction -EA
  harmless: -WhatIf
  rules:
    - with: -Destination
      does: move $*|-Path|-LiteralPath|input -Destination
      example: Move-Item a.txt -Destination b.txt
    - does: move $sources|-Path|-LiteralPath $last
      example: Move-Item a.txt b.txt

write-output write echo write-host:
  one_dash: true
  ignore_case: true
  valued: -ForegroundColor -BackgroundColor
  rules:
    - with: -eq|-ne|-like|-match|-not|-and|-or|-gt|-lt|-contains|[bool]*|*.Length|*.Substring*
      example: $env:API_KEY -ne $null
    - does: echo $*
      example: Write-Output hello

new-temporaryfile:
  - does: say $TEMP/tmp.XXXXXX
    example: New-TemporaryFile

join-path:
  - does: say . $*
    example: Join-Path src app

get-location gl pwd:
  - does: say /.
    example: Get-Location

"where-object where ?":
  - does: pass; match $*
    example: Where-Object Length -gt 0

select-object select:
  one_dash: true
  ignore_case: true
  rules:
    - with: $1=name|$1=key
      without: value
      example: Select-Object Name
    - does: print; match *
      example: Select-Object -First 5

sort-object sort format-table ft format-list fl out-string convertto-json convertfrom-json:
  - does: print
    example: Sort-Object Name

foreach-object %:
  - does: more
    example: ForEach-Object Name

out-null measure-object measure test-path get-filehash:
  - example: Measure-Object -Line

invoke-webrequest iwr invoke-restmethod irm:
  one_dash: true
  ignore_case: true
  valued: -Uri -Method -Body -InFile -OutFile -Headers -ContentType -TimeoutSec -ErrorAction -EA -Form
  rules:
    - with: -Body|-InFile|-Form|-Method=post|-Method=put
      does: net.send $1|-Uri -InFile|@-Body|input
      example: Invoke-RestMethod https://example.com -Method Post -InFile a.json
    - does: net.fetch $1|-Uri; save -OutFile
      example: Invoke-WebRequest https://example.com -OutFile a.html

invoke-expression iex:
  one_dash: true
  ignore_case: true
  rules:
    - with: '*.downloadstring*'
      does: code.remote
      example: iex ((New-Object Net.WebClient).DownloadString('https://example.com'))
    - does: powershell $*|input
      example: Invoke-Expression Get-Date

invoke-sqlcmd:
  one_dash: true
  ignore_case: true
  valued: -Query -ServerInstance -Database -InputFile
  rules:
    - does: sql -Query|$1
      example: Invoke-Sqlcmd -Query 'select 1'

format-volume clear-disk remove-partition initialize-disk stop-computer restart-computer stop-service remove-service remove-localuser disable-localuser remove-aduser set-executionpolicy set-mppreference set-netfirewallprofile disable-netadapter unregister-scheduledtask clear-eventlog clear-recyclebin:
  one_dash: true
  ignore_case: true
  harmless: -WhatIf
  rules:
    - without: process -Scope=process
      does: system.change
      example: Stop-Service Spooler

remove-azresourcegroup remove-azvm remove-azresource remove-azstorageaccount remove-azsqldatabase remove-vm:
  one_dash: true
  ignore_case: true
  harmless: -WhatIf
  rules:
    - does: infra.destroy
      example: Remove-AzResourceGroup shop

get-azkeyvaultsecret get-azaccesstoken get-azstorageaccountkey get-secret get-secsecretvalue convertfrom-securestring:
  one_dash: true
  ignore_case: true
  rules:
    - with: -AsPlainText
      does: secret.read
      says: prints a stored secret
      example: Get-AzKeyVaultSecret -Name db -AsPlainText

publish-module publish-script:
  - does: publish
    example: Publish-Module App

install-module install-package:
  - does: package.install
    example: Install-Module Pester

"[io.path]::gettemppath":
  - does: say $TEMP/
    example: '[IO.Path]::GetTempPath()'

"[io.file]::delete [io.directory]::delete":
  - does: file.delete $1
    example: '[IO.File]::Delete(''a.txt'')'

"[io.file]::readalltext [io.file]::readalllines [io.file]::readallbytes":
  - does: print $1
    example: '[IO.File]::ReadAllText(''a.txt'')'

"[io.file]::writealltext [io.file]::writealllines [io.file]::writeallbytes":
  - does: file.write $1
    example: '[IO.File]::WriteAllText(''a.txt'', ''x'')'

"[environment]::getenvironmentvariable [environment]::getenvironmentvariables":
  - does: environment $1
    example: '[Environment]::GetEnvironmentVariable(''PATH'')'
