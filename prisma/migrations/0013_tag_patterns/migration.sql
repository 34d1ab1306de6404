-- CreateTable
CREATE TABLE "tag_patterns" (
    "metalakeId" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,
    "patterns" TEXT NOT NULL,

    CONSTRAINT "tag_patterns_pkey" PRIMARY KEY ("metalakeId")
);

-- AddForeignKey
ALTER TABLE "tag_patterns" ADD CONSTRAINT "tag_patterns_metalakeId_fkey" FOREIGN KEY ("metalakeId") REFERENCES "metalakes"("id") ON DELETE CASCADE ON UPDATE CASCADE;
