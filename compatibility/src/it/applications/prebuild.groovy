// Builds the "readme" application out of the README's first XML block, first YAML block and first Java block.
String text = new File(readme).getText('UTF-8')
def blocks = { language -> (text =~ /(?ms)^```${language}\R(.*?)^```/).collect { it[1] } }
def write = { String path, String content ->
    File file = new File(basedir, "readme/$path")
    file.parentFile.mkdirs()
    file.setText(content, 'UTF-8')
}

write('pom.xml', new File(basedir, 'readme/pom.xml').text.replace('<!-- README dependency -->', blocks('xml')[0]))
write('src/main/resources/application.yaml', blocks('yaml')[0])
write('src/main/java/com/example/readme/PurchaseOrder.java', 'package com.example.readme;\n\n' + blocks('java')[0])

// Its tests follow three guides. Each guide's YAML blocks become one file, and its classes one package.
def manual = { String page -> new File(new File(readme).parentFile, "docs/$page").getText('UTF-8') }
def blocksOf = { String page, String language -> (manual(page) =~ /(?ms)^```${language}\R(.*?)^```/).collect { it[1] } }
['keys', 'entities', 'production'].each { String guide ->
    write("src/test/resources/guides/${guide}.md", manual("guides/${guide}.md"))
    write("src/test/resources/guides/${guide}.yaml", blocksOf("guides/${guide}.md", 'yaml').join('---\n'))
    blocksOf("guides/${guide}.md", 'java').each { String source ->
        String name = (source =~ /\bclass (\w+)/)[0][1]
        write("src/test/java/com/example/guides/$guide/${name}.java", "package com.example.guides.$guide;\n\n$source")
    }
}

// The MyBatis page's example runs with the README's tags.
write('../mybatis/src/test/resources/readme.yaml', blocks('yaml')[0])
write('../mybatis/src/test/java/com/example/manual/Orders.java', 'package com.example.manual;\n\n'
        + 'import dev.idstarter.entity.GeneratedSequence;\nimport org.apache.ibatis.annotations.*;\n\n' + blocksOf('mybatis.md', 'java')[0])

// Puts the manual's @Bean methods, as they are printed, into configuration classes of the applications that test them.
def recipe = { String page, String heading, int index, String module, String name, List<String> imports ->
    String section = new File(new File(readme).parentFile, "docs/$page").getText('UTF-8').split("(?m)^#+ $heading\\R")[1]
    String method = (section =~ /(?ms)^```java\R(.*?)^```/)[index][1]
    String header = (imports + 'org.springframework.context.annotation.Bean').collect { "import $it;\n" }.join()
    File file = new File(basedir, "$module/src/test/java/com/example/$module/${name}.java")
    file.parentFile.mkdirs()
    file.setText("package com.example.$module;\n\n$header\npublic class $name {\n$method}\n", 'UTF-8')
}
def mongo = ['com.mongodb.WriteConcern', 'com.mongodb.client.model.*', 'dev.idstarter.SegmentSource',
             'org.springframework.data.mongodb.*', 'reactor.core.publisher.Mono']
recipe('stores.md', 'Counters in MongoDB', 0, 'mongodb', 'BlockingRecipe', mongo)
recipe('stores.md', 'Counters in MongoDB', 1, 'mongodb', 'ReactiveRecipe', mongo)
recipe('spring-data.md', 'Where the counters live', 0, 'r2dbc', 'CountersRecipe',
        ['com.zaxxer.hikari.HikariDataSource', 'dev.idstarter.IdDataSource',
         'org.springframework.boot.context.properties.ConfigurationProperties'])
recipe('remote.md', 'The servers', 0, 'service', 'RangesRecipe',
        ['org.springframework.security.config.Customizer', 'org.springframework.security.web.SecurityFilterChain',
         'org.springframework.security.config.annotation.web.builders.HttpSecurity', 'org.springframework.core.annotation.Order'])

// The application "public-ids" is its guide's YAML block and three classes, with the reference's mapper for each Jackson.
String page = new File(new File(readme).parentFile, 'docs/guides/public-ids.md').getText('UTF-8')
String reference = new File(new File(readme).parentFile, 'docs/public-id-annotation.md').getText('UTF-8')
def fromPage = { language -> ((page + reference) =~ /(?ms)^```${language}\R(.*?)^```/).collect { it[1] } }
def publicIds = { String path, String content ->
    File file = new File(basedir, "public-ids/src/test/$path")
    file.parentFile.mkdirs()
    file.setText(content, 'UTF-8')
}
publicIds('resources/public-ids.md', page)
publicIds('resources/application.yaml', fromPage('yaml')[0])
fromPage('java')[0..2].each { String source ->
    String name = (source =~ /\b(?:class|record) (\w+)/)[0][1]
    publicIds("java/com/example/publicids/${name}.java", 'package com.example.publicids;\n\n' + source)
}
[boot4: [3, 'tools.jackson.databind.JacksonModule', 'tools.jackson.databind.json.JsonMapper'],
 boot3: [4, 'com.fasterxml.jackson.databind.Module', 'com.fasterxml.jackson.databind.ObjectMapper']].each { boot, parts ->
    String header = (parts[1..2] + ['org.springframework.beans.factory.annotation.Qualifier',
                                    'org.springframework.context.annotation.Bean']).collect { "import $it;\n" }.join()
    publicIds("$boot/com/example/publicids/MapperRecipe.java",
            "package com.example.publicids;\n\n$header\nclass MapperRecipe {\n${fromPage('java')[parts[0]]}}\n")
}
true
