# Functions in Python, JavaScript, Ruby, Perl and PHP, by their last name or their last two.

rmtree os.remove os.removedirs unlink unlinkSync rmSync rmdirSync removeSync emptyDirSync rm_rf rm_r rm_f remove_tree rimraf rimrafSync fs.rm fs.rmdir fs.remove promises.rm File.delete Deno.remove send2trash:
  - does: file.delete $1
    example: shutil.rmtree('build')

shutil.move os.rename os.replace renameSync Path.rename:
  - does: move $1 $2
    example: shutil.move('a.txt', 'b.txt')

shutil.copy shutil.copy2 copyfile copytree copyFileSync cpSync:
  - does: copy $1 $2
    example: shutil.copy('a.txt', 'b.txt')

open:
  - with: $2=w*|--mode=w*
    does: save $1
    example: open('a.txt', 'w')
  - with: $2=a*|$2=x*|--mode=a*|--mode=x*
    does: append $1
    example: open('a.txt', 'a')
  - does: print $1
    example: open('a.txt')

Path.read_text Path.read_bytes readFileSync readFile File.read file_get_contents dotenv_values:
  - does: print $1
    example: fs.readFileSync('a.txt')

Path.write_text Path.write_bytes writeFileSync writeFile File.write file_put_contents:
  - does: save $1
    example: fs.writeFileSync('a.txt', 'x')

appendFileSync appendFile makedirs mkdirSync:
  - does: file.write $1
    example: fs.mkdirSync('out')

print pprint console.log console.dir console.error puts stdout.write:
  - does: echo $*
    example: print('hello')

os.system system terminal os.popen execSync child_process.exec getoutput shell_exec:
  - does: shell $1
    example: os.system('ls')

subprocess.run subprocess.call subprocess.check_call subprocess.check_output check_call check_output Popen spawnSync execFileSync child_process.spawn:
  - with: $2
    does: run $1
    example: subprocess.run(['ls', 'src'])
  - with: -*
    without: --shell
    does: run $1
    example: subprocess.run(['ls', '-l'])
  - does: shell $1
    example: subprocess.run('ls -l', shell=True)

exec eval:
  - with: $1=${?}
    does: script input
    example: exec(text)
  - does: more
    example: exec('x = 1')

execute executescript executemany query exec_driver_sql text $executeRawUnsafe $queryRawUnsafe:
  - does: sql $1
    example: cursor.execute('select 1')

all().delete dropDatabase drop_database drop_collection dropCollection drop_all flushall flushdb flushAll flushDb delete_all destroy_all:
  - does: data.destroy
    says: empties a database or a collection
    example: db.dropDatabase()

drop:
  - without: $1 --columns --index --labels
    does: data.destroy
    says: drops a collection
    example: db.users.drop()

deleteMany delete_many remove:
  - with: $1={}
    does: data.destroy
    says: deletes every document of a collection
    example: db.users.deleteMany({})

requests.get httpx.get urlopen urlretrieve fetch axios.get https.get http.get:
  - does: net.fetch $1
    example: requests.get('https://example.com')

requests.post requests.put httpx.post httpx.put axios.post axios.put:
  - does: net.send $1 input
    example: requests.post('https://example.com')

delete_bucket delete_table delete_db_instance:
  - does: data.destroy
    example: s3.delete_bucket(Bucket='assets')

terminate_instances delete_stack:
  - does: infra.destroy
    example: ec2.terminate_instances()
