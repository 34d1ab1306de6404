-- CreateTable
CREATE TABLE "connections" (
    "metalakeId" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "sealedPassword" TEXT,
    "passwordVariable" TEXT,
    "catalog" TEXT,

    CONSTRAINT "connections_pkey" PRIMARY KEY ("metalakeId","name")
);

-- CreateTable
CREATE TABLE "imports" (
    "id" SERIAL NOT NULL,
    "metalakeId" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    "authorId" INTEGER NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "draftId" INTEGER,
    "summary" TEXT NOT NULL,
    "notes" TEXT NOT NULL,
    "gone" TEXT NOT NULL,
    "dropping" TEXT NOT NULL,

    CONSTRAINT "imports_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "imports_authorId_metalakeId_idx" ON "imports"("authorId", "metalakeId");

-- AddForeignKey
ALTER TABLE "connections" ADD CONSTRAINT "connections_metalakeId_fkey" FOREIGN KEY ("metalakeId") REFERENCES "metalakes"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "imports" ADD CONSTRAINT "imports_metalakeId_fkey" FOREIGN KEY ("metalakeId") REFERENCES "metalakes"("id") ON DELETE CASCADE ON UPDATE CASCADE;
