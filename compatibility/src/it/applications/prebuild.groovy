// Builds the "readme" application out of the README's first XML block, first YAML block and first two Java blocks.
String text = new File(readme).getText('UTF-8')
def blocks = { language -> (text =~ /(?ms)^```${language}\R(.*?)^```/).collect { it[1] } }
def write = { String path, String content ->
    File file = new File(basedir, "readme/$path")
    file.parentFile.mkdirs()
    file.setText(content, 'UTF-8')
}

write('pom.xml', new File(basedir, 'readme/pom.xml').text.replace('<!-- README dependency -->', blocks('xml')[0]))
write('src/main/resources/application.yaml', blocks('yaml')[0])
blocks('java')[0..1].each { String source ->
    String name = (source =~ /\bclass (\w+)/)[0][1]
    write("src/main/java/com/example/readme/${name}.java", 'package com.example.readme;\n\n' + source)
}
true
